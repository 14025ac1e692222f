use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use selloi_content::markdown_to_html;

#[track_caller]
fn check(markdown: &str, expected: &str) {
    assert_eq!(markdown_to_html(markdown).replace('\n', ""), expected);
    assert_eq!(markdown_to_html(&markdown.replace('\n', "\r\n")), markdown_to_html(markdown));
}

#[test]
fn attribute_lists_reach_the_block_before_or_after() {
    check(
        "Text\n\n{: .callout.callout-info}\n>#### Tip\nlazy",
        r#"<p>Text</p><blockquote class="callout callout-info"><h4 id="tip">Tip</h4><p>lazy</p></blockquote>"#,
    );
    check("> a\n{:class=\"x\"}\n\nb", r#"<blockquote class="x"><p>a</p></blockquote><p>b</p>"#);
    check("1. a\n{:start=\"3\"}", r#"<ol start="3"><li>a</li></ol>"#);
    check("{: .b}\n<div class=\"a\">x</div>", r#"<div class="b a">x</div>"#);
}

#[test]
fn attribute_lists_reach_spans_but_not_text_or_code() {
    check(
        "![a](media/my cat.png){:data-caption=\"*5* < 6\" width=\"40%\"}{: .dark-only}",
        r#"<p><img width="40%" data-caption="*5* &lt; 6" class="dark-only" src="media/my%20cat.png" alt="a" /></p>"#,
    );
    check("`f(x){:.2f}` and (x){:.2f}", "<p><code>f(x){:.2f}</code> and (x){:.2f}</p>");
}

#[test]
fn formulas_are_left_untouched_for_the_page() {
    check("So $$a_1 * b_1 * c < \\{d\\}$$ costs $5.", r"<p>So \(a_1 * b_1 * c &lt; \{d\}\) costs $5.</p>");
    check("$$\n- a\n\n|b|\n$$\n\n`$$x$$`", r"<div>\[- a|b|\]</div><p><code>$$x$$</code></p>");
}

#[test]
fn console_fences_keep_their_language_and_prompt() {
    check(
        "```console?lang=python&prompt=>>>\n>>> '$$'\n{: .x}\n```",
        "<pre><code data-prompt=\"&gt;&gt;&gt;\" data-lang=\"python\" class=\"language-console\">\
         &gt;&gt;&gt; '$$'{: .x}</code></pre>",
    );
}

#[test]
fn html_holds_markdown_only_where_it_says_so() {
    check("<div>\n\n    *a*\n\n</div>\n*b*", "<div>    *a*</div><p><em>b</em></p>");
    check("<script>\nif (a <div) {}\n\n*x*\n</script>", "<script>if (a <div) {}*x*</script>");
    check(
        "<details markdown=\"1\"><summary>*a*</summary>\n*b*\n</details>",
        "<details><summary>*a*</summary><p><em>b</em></p></details>",
    );
    check("<ul><li><p markdown=\"1\">*a*</p></li></ul>", "<ul><li><p><em>a</em></p></li></ul>");
    check("<br>\n*a* <code>*b*</code>", "<p><br><em>a</em> <code>*b*</code></p>");
}

#[test]
fn tables_are_kramdowns() {
    check(
        "|---+---|\n| a | b |\n|---|--:|\n| * | `|` |\n|===|\n| - | *c* |\n{: .table}",
        "<table class=\"table\"><thead><tr><th>a</th><th style=\"text-align: right\">b</th></tr></thead>\
         <tbody><tr><td>*</td><td style=\"text-align: right\"><code>|</code></td></tr></tbody>\
         <tfoot><tr><td>-</td><td style=\"text-align: right\"><em>c</em></td></tr></tfoot></table>",
    );
}

#[test]
fn lists_nest_on_little_indentation() {
    let nested = "<ol><li>a<ul><li>b</li></ul></li><li>c</li></ol>";
    check("1. a\n  - b\n2. c", nested);
    check("1. a\n* b\n2. c", nested);
}

#[test]
fn footnotes_work_from_inside_html() {
    let html = markdown_to_html("<div markdown=\"1\">\na[^1]\n</div>\n\n[^1]: The note.");
    assert!(html.contains("href=\"#fn-1\"") && html.contains("The note."), "{html}");
}

#[test]
fn deep_nesting_does_not_overflow_the_stack() {
    for opener in ["> ", "<div markdown=\"1\">\n", "<div><p markdown=\"block\">", "- ", "*a "] {
        assert!(markdown_to_html(&(opener.repeat(500) + "end")).contains("end"), "{opener}");
    }
}

const PIECES: &[&str] = &[
    "\n",
    "\n\n",
    " ",
    "    ",
    "\t",
    "é",
    "> ",
    "- ",
    "1. ",
    "# ",
    "|",
    "|-|",
    "`",
    "```",
    "$$",
    "\\",
    "*",
    "{: .a}",
    "{:",
    "}",
    "<div>",
    "</div>",
    "<p markdown=\"1\">",
    "<div markdown=\"1\">",
    "<code>",
    "<!--",
    "-->",
    "<br>",
    "[a](b c)",
    "[^1]",
    "[^1]: ",
    ": ",
    "\u{fdd0}0\u{fdd1}",
];

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), cases: 1500, failure_persistence: None, ..Default::default() })]

    #[test]
    fn no_text_panics_or_shows_a_mark(pieces in prop::collection::vec(prop::sample::select(PIECES), 0..25)) {
        let html = markdown_to_html(&pieces.concat());
        prop_assert!(!html.contains(['\u{fdd0}', '\u{fdd1}']), "{}", html);
    }
}
