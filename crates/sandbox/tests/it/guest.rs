use selloi_testbed::Guest;

/// The others, that is, apart from those that do not depend on the kernel and are slow to emulate.
#[test]
fn these_tests_pass_on_cgroup_v2_as_root_and_as_an_ordinary_user() {
    let skipped = ["guest::", "32_bit", "clearing_copes"];
    Guest::new().pass_tests(&skipped.map(|name| ["--skip", name]).concat());
}
