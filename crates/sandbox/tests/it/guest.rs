use selloi_testbed::Guest;

/// All but those that take emulation too long: compiling, thousands of folders or programs, and Perl in 100 ms.
#[test]
fn these_tests_pass_on_cgroup_v2_as_root_and_as_an_ordinary_user() {
    let skipped = ["guest::", "32_bit", "clearing_copes", "as_soon_as", "waiting_for_a_processor"];
    Guest::new().pass_tests(&skipped.map(|name| ["--skip", name]).concat());
}
