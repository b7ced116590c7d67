// Which GPUs can run which kernels. Written by `gputraits table --format rust`; do not edit.
// It uses `core` alone, and allocates nothing.

/// Anything but `Yes` means "take the portable path". `Yes` means tested, not guaranteed, unless
/// this table was written with `--accept`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Answer {
    Unknown,
    No,
    Yes,
}

/// What the evidence suggests where the answer is `Unknown`.
#[allow(dead_code)]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Outlook {
    Unlikely,
    Likely,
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

/// Answers from runs through wgpu where the device has any, and otherwise from direct ones.
#[allow(dead_code)]
pub fn lookup(adapter: &Adapter, advice: Advice) -> Answer {
    reply_of(grade(&VOLUME_ADVICE, adapter, None, advice as usize)).answer
}

/// A `Yes` or a `No` has no outlook, and nor has an `Unknown` without evidence.
#[allow(dead_code)]
pub fn lookup_outlook(adapter: &Adapter, advice: Advice) -> Option<Outlook> {
    reply_of(grade(&VOLUME_ADVICE, adapter, None, advice as usize)).outlook
}

/// Answers from runs through a runtime, as "wgpu 27.0.4", or "wgpu" for any version of it. An empty
/// runtime is direct Vulkan.
#[allow(dead_code)]
pub fn lookup_under(adapter: &Adapter, runtime: &str, advice: Advice) -> Answer {
    reply_of(grade(&VOLUME_ADVICE, adapter, Some(runtime), advice as usize)).answer
}

#[allow(dead_code)]
pub fn lookup_outlook_under(adapter: &Adapter, runtime: &str, advice: Advice) -> Option<Outlook> {
    reply_of(grade(&VOLUME_ADVICE, adapter, Some(runtime), advice as usize)).outlook
}

/// `gputraits table --traits` adds one for each trait that it names, such as `SHARED_OPS_ATOMICS`.
#[allow(dead_code)]
pub struct Trait(&'static Volume);

/// The same for a trait that is a number, such as `SUBGROUP_WIDTH`.
#[allow(dead_code)]
pub struct Figure(&'static Volume);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Reply {
    pub answer: Answer,
    pub outlook: Option<Outlook>,
}

/// Whether a trait holds. An empty runtime is direct Vulkan.
#[allow(dead_code)]
pub fn lookup_trait(adapter: &Adapter, runtime: &str, subject: &Trait) -> Reply {
    reply_of(grade(subject.0, adapter, Some(runtime), 0))
}

/// Whether a figure lies in a range, such as `32.0..=32.0` or `49152.0..`.
#[allow(dead_code)]
pub fn lookup_range(
    adapter: &Adapter,
    runtime: &str,
    figure: &Figure,
    range: impl core::ops::RangeBounds<f64>,
) -> Reply {
    use core::ops::{Bound::Unbounded, RangeBounds};
    let mut room = ROOM;
    let key = key_of(adapter, runtime, &mut room);
    let (mut lowest, mut of_strangers) = (None, OPEN);
    for (&Step(_, [grades, low, high, _]), vouched) in steps_for(figure.0, &key) {
        let (low, high) = (f64::from_bits(low), f64::from_bits(high));
        let overlaps = (range.start_bound(), Unbounded::<&f64>).contains(&high)
            && (Unbounded::<&f64>, range.end_bound()).contains(&low);
        let inside = range.contains(&low) && range.contains(&high);
        let grade = grade_in(grades, 4 * view(&key) + usize::from(!inside) + usize::from(!overlaps));
        if vouched {
            lowest = Some(grade.min(lowest.unwrap_or(YES)));
        } else {
            of_strangers = weigh(of_strangers, grade);
        }
    }
    reply_of(lowest.unwrap_or(of_strangers))
}

/// The value of a figure, if it was measured on this device at this driver version. Every device
/// that the adapter could be must have the same. It is what one run found, so rely on `lookup_range`.
#[allow(dead_code)]
pub fn lookup_value(adapter: &Adapter, runtime: &str, figure: &Figure) -> Option<f64> {
    let mut room = ROOM;
    let key = key_of(adapter, runtime, &mut room);
    let any_vouched = steps_for(figure.0, &key).any(|(_, vouched)| vouched);
    let mut found = None;
    for (&Step(_, [grades, _, _, bits]), vouched) in steps_for(figure.0, &key) {
        let is_given = grade_in(grades, 4 * view(&key) + 3) == YES;
        if vouched == any_vouched && (!is_given || *found.get_or_insert(bits) != bits) {
            return None;
        }
    }
    found.map(f64::from_bits)
}

/// An answer and its outlook, from the worst. `WITHHELD` is an unknown that must not become likely.
type Grade = u8;
const NO: Grade = 0;
const UNLIKELY: Grade = 1;
const WITHHELD: Grade = 2;
const OPEN: Grade = 3;
const LIKELY: Grade = 4;
const YES: Grade = 5;

fn reply_of(grade: Grade) -> Reply {
    let (answer, outlook) = match grade {
        YES => (Answer::Yes, None),
        NO => (Answer::No, None),
        LIKELY => (Answer::Unknown, Some(Outlook::Likely)),
        UNLIKELY => (Answer::Unknown, Some(Outlook::Unlikely)),
        _ => (Answer::Unknown, None),
    };
    Reply { answer, outlook }
}

/// For the text of a key.
const ROOM: [[u8; 255]; 5] = [[0; 255]; 5];

fn key_of<'a>(adapter: &Adapter, runtime: &str, room: &'a mut [[u8; 255]; 5]) -> Key<'a> {
    let [api, name, driver, os, folded_runtime] = room;
    let api = fold(adapter.backend, api);
    Key {
        api: if api == b"dx12" { b"d3d12" } else { api },
        name: fold(adapter.name, name),
        // wgpu gives "?" for a driver that is too old to have a name.
        driver: fold(if adapter.driver == "?" { "" } else { adapter.driver }, driver),
        os: fold(adapter.os, os),
        runtime: fold(runtime, folded_runtime),
        vendor: adapter.vendor,
        // Apple's device IDs change with the OS.
        device: if adapter.vendor == 0x106b { 0 } else { adapter.device },
        // OpenGL's text starts with its own version, not the driver's.
        version: if api == b"gl" { 0 } else { version(adapter.driver_info.as_bytes()) },
    }
}

/// For each listed device that the key could mean, its step at that version and whether it is
/// vouched for.
fn steps_for<'a>(volume: &'a Volume, key: &'a Key) -> impl Iterator<Item = (&'a Step, bool)> {
    let place = place(key.vendor, key.device, key.name);
    let first = volume.places.partition_point(|each| *each < place);
    let count = volume.places[first..].iter().take_while(|each| **each == place).count();
    volume.devices[first..first + count].iter().filter_map(move |known| {
        let &Device(vendor, device, api, name, driver, os, runtime, steps, cut, vouched) = known;
        let could_mean = (key.vendor == 0 || key.vendor == vendor)
            && (key.device == 0 || key.device == device)
            && key.api == api
            && (key.driver.is_empty() || key.driver == driver)
            && (key.os.is_empty() || key.os == os)
            && runtime_allows(key.runtime, runtime)
            && ((key.name.is_empty() && key.vendor != 0) || key.name == name);
        if !could_mean {
            return None;
        }
        let (ranges, exceptions) = steps.split_at(cut);
        let step = match exceptions.binary_search_by_key(&key.version, |step| step.0) {
            Ok(place) => &exceptions[place],
            Err(_) => &ranges[ranges.partition_point(|step| step.0 <= key.version) - 1],
        };
        Some((step, vouched != 0))
    })
}

fn view(key: &Key) -> usize {
    usize::from(key.driver.is_empty()) + 2 * usize::from(key.os.is_empty())
}

/// With no runtime given, wgpu's runs are tried first, and then the direct ones.
fn grade(volume: &Volume, adapter: &Adapter, runtime: Option<&str>, question: usize) -> Grade {
    let mut room = ROOM;
    let mut key = key_of(adapter, runtime.unwrap_or("wgpu"), &mut room);
    // The lowest grade prevails. Strangers can raise it only where no device is vouched for.
    let (mut any_vouched, mut lowest, mut strangers_best) = (false, YES, OPEN);
    loop {
        for (step, vouched) in steps_for(volume, &key) {
            let grade = grade_in(step.1[view(&key)], question);
            any_vouched |= vouched;
            if !vouched && grade >= OPEN {
                strangers_best = strangers_best.max(grade);
            } else {
                lowest = lowest.min(grade);
            }
        }
        if any_vouched || runtime.is_some() || key.runtime.is_empty() {
            break;
        }
        key.runtime = b"";
    }
    if any_vouched {
        lowest
    } else {
        lowest.min(weigh(infer(volume, &key, question), strangers_best))
    }
}

/// A runtime's name alone stands for all of its versions.
fn runtime_allows(asked: &[u8], known: &[u8]) -> bool {
    match known.strip_prefix(asked) {
        Some([b' ', ..]) => !asked.is_empty(),
        rest => rest == Some(&[]),
    }
}

fn grade_in(grades: u64, index: usize) -> Grade {
    (grades >> (4 * index) & 15) as Grade
}

/// Evidence against outweighs evidence for.
fn weigh(one: Grade, other: Grade) -> Grade {
    if one.min(other) < OPEN {
        one.min(other)
    } else {
        one.max(other)
    }
}

struct Key<'a> {
    api: &'a [u8],
    name: &'a [u8],
    driver: &'a [u8],
    os: &'a [u8],
    runtime: &'a [u8],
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
            (Some(b'*'), _) if in_pattern + 1 == pattern.len() => return true,
            (Some(b'*'), _) => *retry.insert((in_pattern + 1, in_text)),
            (Some(letter), _) if *letter == text[in_text] => (in_pattern + 1, in_text + 1),
            (Some(b'#'), _) if text[in_text].is_ascii_digit() => (in_pattern + 1, in_text + 1),
            (_, Some((after_star, tried))) => *retry.insert((after_star, tried + 1)),
            _ => return false,
        };
    }
    pattern[in_pattern..].iter().all(|letter| *letter == b'*')
}

/// Zero is none.
fn architecture_of(key: &Key) -> usize {
    let (ranges, names, rest) = match VENDORS.iter().find(|vendor| vendor.0 == key.vendor) {
        Some(vendor) => (&ID_RANGES[vendor.1..vendor.2], &NAMES[vendor.3..vendor.4], vendor.5),
        None => return 0,
    };
    let has_device = |range: &&IdRange| key.device.wrapping_sub(range.0) <= range.1 - range.0;
    if let Some(range) = ranges.iter().take_while(|_| key.device != 0).find(has_device) {
        return range.2.into();
    }
    if key.name.is_empty() {
        return rest;
    }
    let bit = |pair: &[u8]| 1 << ((u32::from(pair[0]) * 9 + u32::from(pair[1])) % 64);
    let pairs: u64 = key.name.windows(2).fold(0, |pairs, pair| pairs | bit(pair));
    let fits = |name: &&Name| name.0 & !pairs == 0 && pattern_matches(name.2, key.name);
    names.iter().find(fits).map_or(rest, |name| name.1)
}

/// `None` if a rule cannot fit, and `false` if it asks about something that is not known.
fn fits(rule: &Rule, key: &Key, architecture: usize) -> Option<bool> {
    let &Rule(.., by_architecture, vendor, device, mask, api, name, driver, os, from, below) = rule;
    if (vendor != 0 && key.vendor != 0 && vendor != key.vendor)
        || (key.device != 0 && device != key.device & mask)
        || (key.version != 0 && (key.version < from || (below != 0 && key.version >= below)))
        || (!api.is_empty() && api != key.api)
        || (!driver.is_empty() && !key.driver.is_empty() && driver != key.driver)
        || (!os.is_empty() && !key.os.is_empty() && os != key.os)
        || (!name.is_empty() && !key.name.is_empty() && !pattern_matches(name, key.name))
    {
        return None;
    }
    let maybe = (by_architecture != 0 && architecture == 0)
        || (vendor != 0 && key.vendor == 0 && name.is_empty())
        || (mask != 0 && key.device == 0)
        || (from | below != 0 && key.version == 0)
        || (!driver.is_empty() && key.driver.is_empty())
        || (!os.is_empty() && key.os.is_empty())
        || (!name.is_empty() && key.name.is_empty());
    Some(!maybe)
}

/// For an adapter that no listed device vouches for.
fn infer(volume: &Volume, key: &Key, question: usize) -> Grade {
    let architecture = architecture_of(key);
    let Architecture(first, end, risky) = volume.architectures[architecture];
    let Needs(traits, wgsl_traits, waits) = volume.needs[question];
    let mut open = if key.runtime.is_empty() { traits } else { wgsl_traits };
    let mut grade = OPEN;
    for rule in volume.rule_places[first..end].iter().map(|at| &volume.rules[usize::from(*at)]) {
        let &Rule(named, traits, says, published, ..) = rule;
        let traits = if named >> question & 1 != 0 { open } else { traits & open };
        if traits == 0 {
            continue;
        }
        match (fits(rule, key, architecture), published != 0, says) {
            (Some(true), true, _) => grade = weigh(grade, says),
            (Some(true), false, YES) => open &= !traits,
            (Some(true), false, _) => return says,
            (Some(false), false, NO | WITHHELD) => grade = WITHHELD,
            _ => {}
        }
    }
    if open == 0 {
        return weigh(grade, YES);
    }
    if risky != 0 && waits != 0 {
        grade = weigh(grade, WITHHELD);
    }
    let is_its = |family: &&Family| (family.1, family.3, family.2) == (key.vendor, key.driver, key.api);
    let family = volume.families.iter().find(is_its);
    family.map_or(grade, |family| weigh(grade, grade_in(family.0, question)))
}

type Text = &'static [u8];

/// From a version on: the grades, four bits for each advice, by whether driver and OS are known.
/// For a figure, the first word has four grades for each of those cases: for values that lie inside
/// a range, astride it and outside, and for whether the value is given. The other
/// words are the lowest, the highest and the latest value.
struct Step(u64, [u64; 4]);

/// Vendor, device, API, name, driver, OS, runtime. Each is listed under its IDs and its name's hash.
/// Steps from the given index on hold at their version alone. Last is whether more than strangers'
/// word vouches for it.
struct Device(u32, u32, Text, Text, Text, Text, Text, &'static [Step], usize, u8);

/// A vendor, its rows among the ID ranges and among the names, and the architecture of all else.
struct Vendor(u32, usize, usize, usize, usize, usize);

/// First and last device ID, and their architecture.
struct IdRange(u32, u32, u8);

/// The pairs of letters that a name must have to fit, the architecture, and the pattern.
struct Name(u64, usize, Text);

/// Its rows among the rules' places, and whether waiting is never likely to work on it.
struct Architecture(usize, usize, u8);

/// Advice, traits, grade, whether it is published evidence, whether it names architectures, vendor,
/// device, device mask, API, name pattern, driver, OS, from, below.
struct Rule(u32, u32, Grade, u8, u8, u32, u32, u32, Text, Text, Text, Text, u64, u64);

/// Grades, vendor, API, driver.
struct Family(u64, u32, Text, Text);

/// An advice's traits, those under a runtime, and whether it is about waiting.
struct Needs(u32, u32, u8);

/// The rows about all advice, or about one trait.
struct Volume {
    /// Where each device is listed, in order; apart from them, so that a search stays in cache.
    places: &'static [u64],
    devices: &'static [Device],
    architectures: &'static [Architecture],
    /// For each architecture, the rules that may fit it, in the order of precedence.
    rule_places: &'static [u16],
    rules: &'static [Rule],
    families: &'static [Family],
    needs: &'static [Needs],
}

#[rustfmt::skip]
static VENDORS: &[Vendor] = &[
    /* @VENDORS@ */
];

#[rustfmt::skip]
static ID_RANGES: &[IdRange] = &[
    /* @ID_RANGES@ */
];

#[rustfmt::skip]
static NAMES: &[Name] = &[
    /* @NAMES@ */
];

/* @VOLUME@ */
/* @STEPS@ */

#[rustfmt::skip]
static VOLUME_SUBJECT: Volume = Volume {
    places: &[
    /* @PLACES@ */
    ],
    devices: &[
    /* @DEVICES@ */
    ],
    architectures: &[
    /* @ARCHITECTURES@ */
    ],
    rule_places: &[
    /* @RULE_PLACES@ */
    ],
    rules: &[
    /* @RULES@ */
    ],
    families: &[
    /* @FAMILIES@ */
    ],
    needs: &[
    /* @NEEDS@ */
    ],
};
/* @END_VOLUME@ */
/* @TRAITS@ */
