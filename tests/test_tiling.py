"""What the fixtures' markers cannot show."""


def test_messages_use_the_names_of_constants_inside_other_macros(project):
    messages = [
        each["message"].partition(";")[0]
        for each in project.copy("tiling").report("values.h")["findings"]
    ]
    assert "plan has the value 0 twice, as PLAN_ONE and PLAN_FUSED" in messages
    assert any(each.startswith("this group selects PLAN_STREAM for plan") for each in messages)


def test_an_unknown_macro_is_the_reason_of_a_partial_site_and_no_finding(project):
    source = (
        "ASCENDC_TPL_ARGS_DECL(Op, SDK_DECL());\nASCENDC_TPL_SEL(ASCENDC_TPL_ARGS_SEL(SDK_SEL()));"
    )
    report = project.write({"key.h": source}).report("--strict")
    (site,) = report["sites"]
    assert (report["findings"], site["kind"], site["status"]) == ([], "tiling-key", "partial")
    assert site["reason"] == "read only in part: SDK_DECL, SDK_SEL could not be expanded"


def test_groups_in_separate_builds_may_overlap(project):
    def key(second_level):
        groups = ", ".join(
            f"ASCENDC_TPL_ARGS_SEL(ASCENDC_TPL_DETERMINISTIC_LEVEL_SEL({level}), "
            "ASCENDC_TPL_BOOL_SEL(a, 0))"
            for level in (0, second_level)
        )
        return {
            "key.h": "ASCENDC_TPL_ARGS_DECL(Op, ASCENDC_TPL_BOOL_DECL(a, 0));\n"
            f"ASCENDC_TPL_SEL({groups});"
        }

    assert project.write(key(1)).findings() == []
    assert project.write(key(0)).findings() == ["key.h tiling-duplicate a"]
