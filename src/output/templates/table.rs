// Which GPUs can run which kernels. Written by `gputraits table --format rust`; do not edit.
// It uses `core` alone, and allocates nothing.

/// Anything but `Yes` means "take the portable path". `Yes` means tested, not guaranteed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Answer {
    Unknown,
    No,
    Yes,
}

#[allow(dead_code)]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[rustfmt::skip]
pub enum Advice {
    /* @ADVICE@ */
}

/// The fields of wgpu's `AdapterInfo`, and the OS. Empty text or zero is "not known".
#[derive(Clone, Copy, Debug, Default)]
pub struct Adapter<'a> {
    pub name: &'a str,
    pub vendor: u32,
    pub device: u32,
    pub driver: &'a str,
    pub driver_info: &'a str,
    /// `info.backend.to_str()`: "vulkan", "metal", "dx12" or "gl". Required.
    pub backend: &'a str,
    /// `std::env::consts::OS`
    pub os: &'a str,
}

pub fn lookup(adapter: &Adapter, advice: Advice) -> Answer {
    let mut room = [[0; 255]; 4];
    let [api, name, driver, os] = &mut room;
    let (name, vendor) = (fold(adapter.name, name), adapter.vendor);
    // Apple's device IDs change with the OS.
    let device = if vendor == 0x106b { 0 } else { adapter.device };
    let place = place(vendor, device, name);
    let first = PLACES.partition_point(|each| *each < place);
    let api = fold(adapter.backend, api);
    let key = Key {
        api: if api == b"dx12" { b"d3d12" } else { api },
        name,
        // wgpu gives "?" for a driver that is too old to have a name.
        driver: fold(if adapter.driver == "?" { "" } else { adapter.driver }, driver),
        os: fold(adapter.os, os),
        vendor,
        device,
        // OpenGL's text starts with its own version, not the driver's.
        version: if api == b"gl" { 0 } else { version(adapter.driver_info.as_bytes()) },
    };
    let count = PLACES[first..].iter().take_while(|each| **each == place).count();
    // NVIDIA's versions for Windows have two parts.
    let is_linux = key.driver == b"nvidia" && key.version >> 17 & 32767 != 0;
    let (mut found, mut yes, mut no) = (false, u16::MAX, 0);
    for &Device(vendor, device, api, name, driver, os, all, cut) in &DEVICES[first..first + count] {
        if (key.vendor == 0 || key.vendor == vendor)
            && (key.device == 0 || key.device == device)
            && key.api == api
            && (key.driver.is_empty() || key.driver == driver)
            && (key.os.is_empty() || key.os == os)
            && ((key.name.is_empty() && key.vendor != 0) || key.name == name)
        {
            let (steps, exceptions) = all.split_at(cut);
            let mut step = &steps[steps.partition_point(|step| step.0 <= key.version) - 1];
            let has_os = !key.os.is_empty() || (is_linux && os == b"linux");
            if !has_os {
                step = exceptions.iter().find(|step| step.0 == key.version).unwrap_or(step);
            }
            let view = key.driver.is_empty() as usize + 2 * !has_os as usize;
            found = true;
            yes &= step.1[view];
            no |= step.2[view];
        }
    }
    let bit = 1 << advice as u16;
    if !found {
        by_rules(&key, NEEDS[advice as usize])
    } else if no & bit != 0 {
        Answer::No
    } else if yes & bit != 0 {
        Answer::Yes
    } else {
        Answer::Unknown
    }
}

struct Key<'a> {
    api: &'a [u8],
    name: &'a [u8],
    driver: &'a [u8],
    os: &'a [u8],
    vendor: u32,
    device: u32,
    version: u64,
}

/// Lower case, without LLVM's version or final spaces.
fn fold<'a>(text: &str, folded: &'a mut [u8; 255]) -> &'a [u8] {
    let mut length = text.len().min(folded.len());
    for (letter, byte) in folded.iter_mut().zip(text.as_bytes()) {
        *letter = byte.to_ascii_lowercase();
    }
    // The loop above is vectorized, and enough unless the text holds "m ".
    let pairs = folded[..length].iter().zip(&folded[length.min(1)..length]);
    if pairs.fold(false, |found, (one, next)| found | ((*one == b'm') & (*next == b' '))) {
        length = 0;
        for letter in text.bytes() {
            let dropped =
                matches!(letter, b'0'..=b'9' | b'.') && folded[..length].ends_with(b"llvm ");
            if !dropped && length < folded.len() {
                folded[length] = letter.to_ascii_lowercase();
                length += 1;
            }
        }
    }
    while folded[..length].ends_with(b" ") {
        length -= 1;
    }
    &folded[..length]
}

/// Zero where the text does not start with a version that can be ordered.
fn version(mut text: &[u8]) -> u64 {
    if text.len() >= 5 && text[..5].eq_ignore_ascii_case(b"mesa ") {
        text = &text[5..];
    }
    let (mut version, mut parts) = (0, 0);
    while let [b'0'..=b'9', ..] = text {
        let mut part = 0;
        while let [digit @ b'0'..=b'9', rest @ ..] = text {
            part = part * 10 + u64::from(digit - b'0');
            text = rest;
            if part >= 32768 || parts == 4 {
                return 0;
            }
        }
        version |= part << (47 - 15 * parts);
        parts += 1;
        match text {
            [b'.', b'Q', b'0'..=b'9', ..] if part < 1000 => return 0,
            [b'.', b'Q', rest @ ..] | [b'.', rest @ ..] => text = rest,
            _ => break,
        }
    }
    let preview = text.starts_with(b"-devel") || text.starts_with(b"-rc") || text.starts_with(b"~");
    if parts < 2 {
        0
    } else {
        version | if preview { 1 } else { 3 }
    }
}

fn place(vendor: u32, device: u32, name: &[u8]) -> u64 {
    if vendor != 0 && (device != 0 || name.is_empty()) {
        return u64::from(vendor) << 32 | u64::from(device);
    }
    let mix = |hash: u32, letter: &u8| hash.wrapping_mul(33).wrapping_add(u32::from(*letter));
    name.iter().fold(0, mix).into()
}

fn pattern_matches(pattern: &[u8], text: &[u8]) -> bool {
    let (mut in_pattern, mut in_text, mut retry) = (0, 0, None);
    while in_text < text.len() {
        (in_pattern, in_text) = match (pattern.get(in_pattern), retry) {
            (Some(b'*'), _) => *retry.insert((in_pattern + 1, in_text)),
            (Some(letter), _) if *letter == text[in_text] => (in_pattern + 1, in_text + 1),
            (_, Some((after_star, tried))) => *retry.insert((after_star, tried + 1)),
            _ => return false,
        };
    }
    pattern[in_pattern..].iter().all(|letter| *letter == b'*')
}

/// For an adapter that is not listed. The rules stand in the order of precedence.
fn by_rules(key: &Key, mut open: u32) -> Answer {
    let mut objection = false;
    for &Rule(answer, traits, vendor, device, mask, api, name, driver, os, from, below) in RULES {
        if traits & open == 0
            || api.first() != key.api.first()
            || (vendor != 0 && key.vendor != 0 && vendor != key.vendor)
            || (key.device != 0 && device != key.device & mask)
            || (key.version != 0 && (key.version < from || (below != 0 && key.version >= below)))
            || (!driver.is_empty() && !key.driver.is_empty() && driver != key.driver)
            || (!os.is_empty() && !key.os.is_empty() && os != key.os)
            || (!name.is_empty() && !key.name.is_empty() && !pattern_matches(name, key.name))
            || api != key.api
        {
            continue;
        }
        if (vendor != 0 && key.vendor == 0 && name.is_empty())
            || (mask != 0 && key.device == 0)
            || (from | below != 0 && key.version == 0)
            || (!driver.is_empty() && key.driver.is_empty())
            || (!os.is_empty() && key.os.is_empty())
            || (!name.is_empty() && key.name.is_empty())
        {
            objection |= answer != Answer::Yes;
        } else if answer != Answer::Yes {
            return answer;
        } else {
            open &= !traits;
        }
    }
    if open != 0 || objection {
        Answer::Unknown
    } else {
        Answer::Yes
    }
}

type Text = &'static [u8];

/// From a version on: yes and no, a bit for each advice, by whether driver and OS are known.
struct Step(u64, [u16; 4], [u16; 4]);

/// Vendor, device, API, name, driver, OS. Each is listed under its IDs, and a hash of its name.
/// Steps from the given index on hold at their version alone, and only where the OS is not known.
struct Device(u32, u32, Text, Text, Text, Text, &'static [Step], usize);

/// Answer, traits, vendor, device, device mask, API, name pattern, driver, OS, from, below.
struct Rule(Answer, u32, u32, u32, u32, Text, Text, Text, Text, u64, u64);

/* @STEPS@ */

/// Where each of the next rows is listed, in order; apart from them, so that a search stays in cache.
#[rustfmt::skip]
static PLACES: &[u64] = &[
    /* @PLACES@ */
];

#[rustfmt::skip]
static DEVICES: &[Device] = &[
    /* @DEVICES@ */
];

#[rustfmt::skip]
static RULES: &[Rule] = &[
    /* @RULES@ */
];

#[rustfmt::skip]
static NEEDS: &[u32] = &[
    /* @NEEDS@ */
];
