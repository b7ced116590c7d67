//! The crate as an application uses it.

mod common;

use std::panic::{catch_unwind, AssertUnwindSafe};
use std::sync::{Arc, Mutex};
use std::thread;
use std::time::Duration;

use common::{adapter, new_cache, options, QUICK_TO_PROBE};
use gputraits::{wgsl, Answer, Options, Source, Traits};

#[test]
fn the_first_launch_probes_and_the_next_does_not_until_a_reset() {
    let (adapter, cache) = (adapter(), new_cache("launches é"));
    let launch = || Traits::with_options(&adapter, options(&cache));
    let first = launch().ask(QUICK_TO_PROBE).unwrap();
    assert!(first.is_yes() && first.probed, "{first:?}");
    assert_eq!(first.source, Some(Source::Local));

    let mut traits = launch();
    let second = traits.ask(QUICK_TO_PROBE).unwrap();
    assert!(second.is_yes() && !second.probed, "{second:?}");
    assert!(traits.reset());
    assert!(traits.ask(QUICK_TO_PROBE).unwrap().probed);
}

#[test]
fn each_name_gets_a_result_of_its_own() {
    let traits = Traits::with_options(&adapter(), options(&new_cache("many")));
    let results = traits.ask_many(&["subgroup.width", "no_such_advice", "loop.uncapped\0!"]);
    let [Ok(figure), Err(unknown), Err(_)] = &results[..] else {
        panic!("{results:?}");
    };
    assert_eq!(figure.value(), Some(4.0));
    assert_eq!(figure.to_string(), "measured 4 lanes");
    assert!(unknown.to_string().contains("no_such_advice"));
    assert!(traits.ask_many(&[""; 0]).is_empty());

    let answer = |range| {
        traits
            .ask_range("subgroup.width", range)
            .map(|it| it.answer)
    };
    assert_eq!(answer(4.0..=4.0), Ok(Answer::Yes));
    assert_eq!(answer(32.0..=f64::INFINITY), Ok(Answer::No));
    assert!(answer(8.0..=4.0).is_err());
}

#[test]
fn nothing_is_probed_where_that_is_forbidden_or_cannot_be_cached() {
    let (adapter, cache) = (adapter(), new_cache("forbidden"));
    for options in [
        options(&cache).never_probe(true),
        options(&cache.join("a\0b")),
        Options::new().ignore_built_in_runs(true),
    ] {
        let reply = Traits::with_options(&adapter, options).ask(QUICK_TO_PROBE);
        let reply = reply.unwrap();
        assert!(
            reply.answer == Answer::Unknown && !reply.probed,
            "{reply:?}"
        );
    }
}

#[test]
fn a_budget_of_nothing_is_not_the_default_budget() {
    let options = options(&new_cache("budget")).budget(Duration::ZERO);
    let reply = Traits::with_options(&adapter(), options).ask("grid_barrier");
    assert!(reply.unwrap().reason.contains("budget"));
}

#[test]
fn an_override_answers_and_a_faulty_one_is_an_error() {
    let ask = |overrides| {
        let options = Options::new().overrides(overrides);
        Traits::with_options(&adapter(), options).ask("persistent_threads")
    };
    let reply = ask(include_str!("overrides.json")).unwrap();
    assert_eq!(
        (reply.answer, reply.source),
        (Answer::Yes, Some(Source::Override))
    );
    assert!(ask("{").is_err());
}

#[test]
fn threads_that_ask_at_once_agree() {
    let traits = Traits::with_options(&adapter(), options(&new_cache("threads")));
    thread::scope(|scope| {
        for _ in 0..3 {
            scope.spawn(|| assert!(traits.ask(QUICK_TO_PROBE).unwrap().is_yes()));
        }
    });
}

#[test]
fn another_thread_can_cancel_and_the_next_launch_still_probes() {
    let (adapter, cache) = (adapter(), new_cache("cancel"));
    let (begun, has_begun) = std::sync::mpsc::channel();
    let telling = options(&cache).on_progress(move |_| begun.send(()).unwrap_or(()));
    let traits = Traits::with_options(&adapter, telling);
    let reply = thread::scope(|scope| {
        let asker = scope.spawn(|| traits.ask("grid_barrier"));
        has_begun.recv().unwrap();
        traits.cancel();
        asker.join().unwrap().unwrap()
    });
    assert!(reply.reason.contains("cancelled"), "{reply:?}");
    drop(traits);
    let next = Traits::with_options(&adapter, options(&cache));
    assert!(next.ask(QUICK_TO_PROBE).unwrap().is_yes());
}

#[test]
fn progress_ends_at_one_and_the_callback_is_dropped_with_the_handle() {
    let steps = Arc::new(Mutex::new(Vec::new()));
    let log = steps.clone();
    let options = options(&new_cache("progress")).on_progress(move |step| {
        let step = (step.fraction, step.family.to_owned());
        log.lock().unwrap().push(step);
    });
    let reply = Traits::with_options(&adapter(), options).ask(QUICK_TO_PROBE);
    assert!(reply.unwrap().probed);
    let steps = Arc::into_inner(steps).unwrap().into_inner().unwrap();
    assert_eq!(steps, [(0.0, "loop".into()), (1.0, String::new())]);
}

#[test]
fn a_panic_in_the_callback_reaches_the_caller_and_loses_nothing() {
    let options = options(&new_cache("callback")).on_progress(|_| panic!("from the callback"));
    let traits = Traits::with_options(&adapter(), options);
    let panic = catch_unwind(AssertUnwindSafe(|| traits.ask(QUICK_TO_PROBE))).unwrap_err();
    assert_eq!(panic.downcast_ref(), Some(&"from the callback"));
    assert!(traits.ask(QUICK_TO_PROBE).unwrap().is_yes());
}

#[test]
fn the_wgsl_compiles_as_one() {
    let (device, _) = pollster::block_on(adapter().request_device(&Default::default())).unwrap();
    let scope = device.push_error_scope(wgpu::ErrorFilter::Validation);
    let source = [wgsl::SETTINGS, wgsl::WAIT, wgsl::POLL, wgsl::GRID].concat();
    let _ = device.create_shader_module(wgpu::ShaderModuleDescriptor {
        label: None,
        source: wgpu::ShaderSource::Wgsl(source.into()),
    });
    assert!(pollster::block_on(scope.pop()).is_none());
}
