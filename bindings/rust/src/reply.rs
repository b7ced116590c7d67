//! What a question gives.

use std::ffi::CStr;
use std::fmt;

use crate::ffi;

/// An answer, and what it rests on. It displays as `yes`, `unknown, likely` or `measured 32 lanes`.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Reply {
    /// The answer itself.
    pub answer: Answer,
    /// Which way an unknown leans. A yes that has one is an [accepted](crate::Options::accept) one.
    pub outlook: Option<Outlook>,
    /// Where the answer came from.
    pub source: Option<Source>,
    /// Whether this call ran probes.
    pub probed: bool,
    /// One line for a log. It is never empty.
    pub reason: String,
}

/// An advice is answered with one of the first three. A trait may be answered with a figure.
#[derive(Clone, Debug, PartialEq)]
pub enum Answer {
    /// It was measured to hold, or an override says so.
    Yes,
    /// It was measured to fail, or a rule says so.
    No,
    /// It could not be decided. Take the safe path.
    Unknown,
    /// A figure that was measured.
    Measured(Figure),
    /// A figure that is only the driver's claim.
    Advertised(Figure),
}

/// The value of a trait.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Figure {
    /// The number, in `unit`.
    pub value: f64,
    /// As `gputraits traits` lists it.
    pub unit: String,
    /// Whether it comes from another machine or driver version.
    pub hint: bool,
}

/// What is to be expected where nothing was measured, and why.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Outlook {
    /// The evidence is for it.
    Likely(Basis),
    /// There is evidence against it.
    Unlikely(Basis),
}

/// A kind of evidence behind an outlook.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
#[repr(u32)]
pub enum Basis {
    /// This device at another driver version.
    Version = ffi::BASIS_VERSION,
    /// Untrusted submitters.
    Crowd = ffi::BASIS_CROWD,
    /// Similar devices.
    Family = ffi::BASIS_FAMILY,
    /// A paper, a vendor's statement or shipping code.
    Published = ffi::BASIS_PUBLISHED,
}

impl Basis {
    /// Every kind.
    pub const ALL: &[Self] = &[Self::Version, Self::Crowd, Self::Family, Self::Published];
}

/// Where an answer came from.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Source {
    /// The application's overrides, or those in the cache folder.
    Override,
    /// A measurement on this machine, now or at an earlier launch.
    Local,
    /// The runs and rules that are compiled in.
    BuiltIn,
}

/// A mistake in a name, in the overrides or in the adapter that was given.
///
/// A fault of the GPU, its driver or the cache is not an error. It gives an answer, with a reason.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Error(String);

impl fmt::Display for Error {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str(&self.0)
    }
}

impl std::error::Error for Error {}

fn text(bytes: &[u8]) -> String {
    let text = CStr::from_bytes_until_nul(bytes).unwrap_or_default();
    text.to_string_lossy().into()
}

impl Reply {
    /// Whether the answer is [`Answer::Yes`].
    pub fn is_yes(&self) -> bool {
        self.answer == Answer::Yes
    }

    /// The value, if the answer is a figure.
    pub fn value(&self) -> Option<f64> {
        match &self.answer {
            Answer::Measured(figure) | Answer::Advertised(figure) => Some(figure.value),
            _ => None,
        }
    }

    pub(crate) fn from_c(reply: &ffi::Reply) -> Result<Self, Error> {
        let reason = text(&reply.reason);
        if reply.invalid {
            return Err(Error(reason));
        }
        let figure = Figure {
            value: reply.value,
            unit: text(&reply.unit),
            hint: reply.hint,
        };
        let mut bases = Basis::ALL.iter().copied();
        let basis = bases.find(|&basis| basis as u32 == reply.basis);
        Ok(Self {
            answer: match reply.answer {
                ffi::Answer::Unknown => Answer::Unknown,
                ffi::Answer::No => Answer::No,
                ffi::Answer::Yes => Answer::Yes,
                ffi::Answer::Measured => Answer::Measured(figure),
                ffi::Answer::Advertised => Answer::Advertised(figure),
            },
            outlook: match reply.outlook {
                ffi::Outlook::None => None,
                ffi::Outlook::Likely => basis.map(Outlook::Likely),
                ffi::Outlook::Unlikely => basis.map(Outlook::Unlikely),
            },
            source: match reply.source {
                ffi::Source::None => None,
                ffi::Source::Override => Some(Source::Override),
                ffi::Source::Local => Some(Source::Local),
                ffi::Source::BuiltIn => Some(Source::BuiltIn),
            },
            probed: reply.probed,
            reason,
        })
    }
}

impl fmt::Display for Answer {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Yes => write!(formatter, "yes"),
            Self::No => write!(formatter, "no"),
            Self::Unknown => write!(formatter, "unknown"),
            Self::Measured(figure) => write!(formatter, "measured {figure}"),
            Self::Advertised(figure) => write!(formatter, "advertised {figure}"),
        }
    }
}

impl fmt::Display for Figure {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        write!(formatter, "{} {}", self.value, self.unit)
    }
}

impl fmt::Display for Reply {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        let leaning = match self.outlook {
            None => "",
            Some(Outlook::Likely(_)) => ", likely",
            Some(Outlook::Unlikely(_)) => ", unlikely",
        };
        write!(formatter, "{}{leaning}", self.answer)
    }
}
