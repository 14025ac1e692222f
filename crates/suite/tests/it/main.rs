mod compare;
mod reading;

use proptest::test_runner::{Config, RngSeed};
use selloi_suite::{Channel, ExpectedValue, Fault, Resources, Suite, Value};

fn seeded() -> Config {
    Config { rng_seed: RngSeed::Fixed(11), failure_persistence: None, ..Config::default() }
}

fn yaml(text: &str) -> Result<Suite, Fault> {
    Suite::from_yaml(text, Resources(&|_| None))
}

fn json(text: &str) -> Result<Suite, Fault> {
    Suite::from_json(text, Resources(&|_| None))
}

/// What a suite's first testcase must return.
fn expected(suite: &Suite) -> Value {
    match &suite.testcases().next().unwrap().expects.result {
        Channel::Expects(ExpectedValue::Equal(value)) => value.clone(),
        other => panic!("{other:?}"),
    }
}

/// The value that this YAML stands for.
fn returned(written: &str) -> Value {
    expected(&yaml(&format!("- tab: T\n  testcases:\n  - expression: f()\n    return: {written}")).unwrap())
}
