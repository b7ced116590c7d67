//! The C declarations that the crate uses. A test compares each layout and value with its header.

use std::ffi::{c_char, c_void};

/// Declares structures and enumerations, each with its name in C.
macro_rules! mirror {
    (
        $(struct $name:ident = $c_name:literal { $($field:ident: $type:ty,)* })*
        ;
        $(enum $enum:ident { $($variant:ident = $c_value:ident,)* })*
    ) => {
        $(
            #[repr(C)]
            pub struct $name { $(pub $field: $type,)* }
        )*
        $(
            #[repr(C)]
            #[derive(Clone, Copy, Debug, PartialEq, Eq)]
            #[allow(dead_code, reason = "C makes some of the values")]
            pub enum $enum { $($variant,)* }
        )*

        /// Expressions of C that are true if the declarations are right.
        #[cfg(test)]
        fn claims() -> Vec<String> {
            let mut claims = Vec::new();
            $(
                claims.push(format!("sizeof(struct {}) == {}", $c_name, size_of::<$name>()));
                $(
                    let field = stringify!($field).trim_start_matches("r#");
                    let (offset, size) = (std::mem::offset_of!($name, $field), size_of::<$type>());
                    claims.push(format!("offsetof(struct {}, {field}) == {offset}", $c_name));
                    claims.push(format!("sizeof ((struct {} *)0)->{field} == {size}", $c_name));
                )*
            )*
            $($(
                claims.push(format!("{} == {}", stringify!($c_value), $enum::$variant as i32));
            )*)*
            claims
        }
    };
}

pub const PUSH_BYTES: usize = 128;
pub const STATE_WORDS: u64 = 5280;
pub const BASIS_VERSION: u32 = 1;
pub const BASIS_CROWD: u32 = 2;
pub const BASIS_FAMILY: u32 = 4;
pub const BASIS_PUBLISHED: u32 = 8;

type Handle = *mut c_void;
type Text = *const c_char;

mirror! {
    struct Options = "gputraits_options" {
        cache_folder: Text,
        overrides: Text,
        budget_ms: u32,
        accept: u32,
        never_probe: bool,
        ignore_built_in_runs: bool,
        on_progress: Option<unsafe extern "C" fn(*mut c_void, f64, Text)>,
        context: *mut c_void,
    }
    struct Reply = "gputraits_result" {
        answer: Answer,
        outlook: Outlook,
        basis: u32,
        source: Source,
        value: f64,
        unit: [u8; 32],
        hint: bool,
        probed: bool,
        invalid: bool,
        reason: [u8; 512],
    }
    struct Facts = "runtime_facts" {
        runtime: Text,
        api: Text,
        os: Text,
        name: Text,
        driver: Text,
        driver_info: Text,
        vendor_id: u32,
        device_id: u32,
        r#type: AdapterType,
        max_invocations: u32,
        max_local_size: [u32; 3],
        max_workgroups: u32,
        max_shared_bytes: u32,
        max_buffer_bytes: u64,
        max_storage_binding_bytes: u64,
        min_subgroup_size: u32,
        max_subgroup_size: u32,
        timestamps: bool,
        subgroups: bool,
        f16: bool,
        packed_dot: bool,
    }
    struct Trouble = "gpu_trouble" {
        kind: TroubleKind,
        reason: [u8; 512],
    }
    struct Command = "gpu_command" {
        kind: u32,
        buffers: [Handle; 4],
        first: u32,
        words: u32,
        value: u32,
        transfer_first: u32,
        kernel: Handle,
        indirect: Handle,
        workgroups: [u32; 3],
        push_bytes: u32,
        push: [u8; PUSH_BYTES],
        starts_timing: bool,
        ends_timing: bool,
    }
    struct ScriptStep = "script_step" {
        kind: StepKind,
        buffer: Handle,
        offset: u64,
        own_offset: u64,
        bytes: u64,
        command: *const Command,
        begins_pass: bool,
        ends_pass: bool,
        starts_timing: bool,
        ends_timing: bool,
        rebinds: bool,
    }
    struct SeamKernel = "seam_kernel" {
        name: Text,
        entry_point: Text,
        source: Text,
        refusal: Text,
        bindings: u32,
        push_binding: u32,
        push: bool,
        needs_zeroing: bool,
    }
    struct SeamScript = "seam_script" {
        steps: *const ScriptStep,
        step_count: usize,
        upload: *const c_void,
        upload_bytes: usize,
        readback_bytes: usize,
    }
    struct Seam = "seam" {
        open: unsafe extern "C" fn(*const c_void, &mut Handle, &mut f64, &mut Trouble) -> bool,
        close: unsafe extern "C" fn(Handle),
        create_buffer: unsafe extern "C" fn(Handle, u64, &mut Handle, &mut Trouble) -> bool,
        destroy_buffer: unsafe extern "C" fn(Handle, Handle),
        start_kernel: unsafe extern "C" fn(Handle, &SeamKernel) -> Handle,
        await_kernel: unsafe extern "C" fn(Handle, Handle, &mut Trouble) -> bool,
        destroy_kernel: unsafe extern "C" fn(Handle, Handle),
        encode: unsafe extern "C" fn(Handle, &SeamScript, &mut Trouble) -> bool,
        run: unsafe extern "C" fn(Handle, &mut Trouble) -> bool,
        collect: unsafe extern "C" fn(Handle, *mut c_void, usize, &mut Trouble) -> bool,
    }
    struct SeamAdapter = "seam_adapter" {
        seam: &'static Seam,
        handle: *const c_void,
        facts: Facts,
    }
    ;
    enum Answer {
        Unknown = GPUTRAITS_ANSWER_UNKNOWN,
        No = GPUTRAITS_ANSWER_NO,
        Yes = GPUTRAITS_ANSWER_YES,
        Measured = GPUTRAITS_ANSWER_MEASURED,
        Advertised = GPUTRAITS_ANSWER_ADVERTISED,
    }
    enum Outlook {
        None = GPUTRAITS_OUTLOOK_NONE,
        Unlikely = GPUTRAITS_OUTLOOK_UNLIKELY,
        Likely = GPUTRAITS_OUTLOOK_LIKELY,
    }
    enum Source {
        None = GPUTRAITS_SOURCE_NONE,
        Override = GPUTRAITS_SOURCE_OVERRIDE,
        Local = GPUTRAITS_SOURCE_LOCAL,
        BuiltIn = GPUTRAITS_SOURCE_BUILT_IN,
    }
    enum AdapterType {
        Unknown = ADAPTER_TYPE_UNKNOWN,
        Other = ADAPTER_OTHER,
        Integrated = ADAPTER_INTEGRATED,
        Discrete = ADAPTER_DISCRETE,
        Virtual = ADAPTER_VIRTUAL,
        Cpu = ADAPTER_CPU,
    }
    enum TroubleKind {
        Refused = GPU_REFUSED,
        Invalid = GPU_INVALID,
        Lost = GPU_LOST,
        Abandoned = GPU_ABANDONED,
    }
    enum StepKind {
        Clear = SCRIPT_CLEAR,
        Upload = SCRIPT_UPLOAD,
        Read = SCRIPT_READ,
        Echo = SCRIPT_ECHO,
        Ticks = SCRIPT_TICKS,
        Dispatch = SCRIPT_DISPATCH,
    }
}

extern "C" {
    pub fn gputraits_open_seam(adapter: &SeamAdapter, build: Text, options: &Options) -> Handle;
    pub fn gputraits_ask_many(traits: Handle, names: *const Text, count: usize, into: *mut Reply);
    pub fn gputraits_ask_range(traits: Handle, name: Text, at_least: f64, at_most: f64) -> Reply;
    pub fn gputraits_cancel(traits: Handle);
    pub fn gputraits_reset(traits: Handle) -> bool;
    pub fn gputraits_close(traits: Handle) -> bool;
}

#[cfg(test)]
mod tests {
    use std::io::Write;
    use std::process::{Command, Stdio};

    #[test]
    fn the_declarations_agree_with_the_headers() {
        let mut claims = super::claims();
        claims.extend([
            format!("GT_STATE_WORDS == {}", super::STATE_WORDS),
            format!("GPUTRAITS_BASIS_VERSION == {}", super::BASIS_VERSION),
            format!("GPUTRAITS_BASIS_CROWD == {}", super::BASIS_CROWD),
            format!("GPUTRAITS_BASIS_FAMILY == {}", super::BASIS_FAMILY),
            format!("GPUTRAITS_BASIS_PUBLISHED == {}", super::BASIS_PUBLISHED),
        ]);
        let folders = std::env::split_paths(env!("GPUTRAITS_INCLUDES"));
        let mut compiler = Command::new("cc")
            .args(folders.map(|folder| format!("-I{}", folder.display())))
            .args(["-fsyntax-only", "-xc", "-"])
            .args(["-include", "front/open.h", "-include", "gputraits/state.h"])
            .stdin(Stdio::piped())
            .spawn()
            .unwrap();
        for claim in claims {
            let mut source = compiler.stdin.as_ref().unwrap();
            writeln!(source, "_Static_assert({claim}, \"{claim}\");").unwrap();
        }
        assert!(compiler.wait().unwrap().success());
    }
}
