// As ask_table.c, from a generated module.

mod gputraits;

use gputraits::{lookup_outlook_under, lookup_under, Adapter, Advice::*, Outlook};
use std::io::{Read, Write};

const BATCH: usize = 1000;

fn mark(reply: gputraits::Reply) -> char {
    match reply.outlook {
        Some(Outlook::Likely) => '+',
        Some(Outlook::Unlikely) => '-',
        None => b"uny"[reply.answer as usize].into(),
    }
}

fn ask_traits(adapter: &Adapter, runtime: &str) -> String {
    use gputraits::*;
    let mut line = String::new();
    for subject in [&PROGRESS_OBE, &SHARED_OPS_ATOMICS] {
        line.push(mark(lookup_trait(adapter, runtime, subject)));
    }
    for figure in [&SUBGROUP_WIDTH, &SHARED_MAX_BYTES, &SHARED_READ_GBPS] {
        line.push(mark(lookup_range(adapter, runtime, figure, 32.0..=32.0)));
        line.push(mark(lookup_range(adapter, runtime, figure, 16.0..)));
        line.push(mark(lookup_range(adapter, runtime, figure, ..=32.0)));
        if let Some(found) = lookup_value(adapter, runtime, figure) {
            line += &format!("={found}");
        }
    }
    line
}

fn main() {
    let mut input = String::new();
    std::io::stdin().read_to_string(&mut input).unwrap();
    let fields: Vec<&str> = input.split('\0').collect();
    let adapters: Vec<Adapter> = fields
        .chunks_exact(7)
        .map(|case| Adapter {
            backend: if case[0] == "d3d12" { "dx12" } else { case[0] },
            name: case[1],
            driver: case[2],
            driver_info: case[3],
            os: case[4],
            vendor: case[5].parse().unwrap(),
            device: case[6].parse().unwrap(),
        })
        .collect();
    let runtime = std::env::var("RUNTIME").unwrap_or_default();
    if std::env::var("TRAITS").is_ok() {
        for adapter in &adapters {
            println!("{}", ask_traits(adapter, &runtime));
        }
        return;
    }
    let all = [
        PersistentThreads,
        LookbackById,
        LookbackByTicket,
        LaneSpinLock,
        SubgroupOperations,
        FixedSubgroupWidth,
        GridBarrier,
        StorageBarrierPublishes,
        Float16,
        Int8Dot,
        CooperativeMatrix,
    ];
    let (width, timed) = (all.len() + 1, std::env::args().len() > 1);
    let mut lines = vec![b'\n'; adapters.len() * width];
    for (column, advice) in all.iter().enumerate() {
        for (lines, batch) in lines.chunks_mut(BATCH * width).zip(adapters.chunks(BATCH)) {
            let start = std::time::Instant::now();
            for (line, adapter) in lines.chunks_mut(width).zip(batch) {
                line[column] = b"uny"[lookup_under(adapter, &runtime, *advice) as usize];
            }
            if timed {
                println!("{}", start.elapsed().as_nanos() as usize / BATCH);
            }
        }
        for (line, adapter) in lines.chunks_mut(width).zip(&adapters) {
            line[column] = match (line[column], lookup_outlook_under(adapter, &runtime, *advice)) {
                (answer, None) => answer,
                (b'u', Some(Outlook::Likely)) => b'+',
                (b'u', Some(Outlook::Unlikely)) => b'-',
                _ => b'?',
            };
        }
    }
    if !timed {
        std::io::stdout().write_all(&lines).unwrap();
    }
}
