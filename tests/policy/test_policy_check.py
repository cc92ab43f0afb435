from earguard.core.policy import CustomKind, OutputRules, Policy, ToolRule
from earguard.core.policy_check import check_policy


def test_the_default_policy_has_no_problem():
    assert check_policy(Policy()) == []


def test_a_policy_built_in_code_gets_the_same_checks():
    (problem,) = check_policy(Policy(tools={"pay": ToolRule("read", reveal={"card": "CRAD"})}))
    assert problem.path == ("tools", "pay", "reveal", "card")
    assert str(problem) == "tools.pay.reveal.card: unknown kind 'CRAD'; did you mean CARD?"


def test_wrong_types_in_code_are_found():
    (effect,) = check_policy(Policy(tools={"pay": ToolRule("irreversable")}))
    (canaries,) = check_policy(Policy(output=OutputRules(canaries="HUSH_7F3A")))
    assert "effect" in str(effect)
    assert "output.canaries" in str(canaries)
    assert "HUSH" not in str(canaries)


def test_an_operators_own_kind_can_be_revealed_and_collected():
    policy = Policy(
        kinds={"MEMBER_NUMBER": CustomKind(("member number",))},
        output=OutputRules(collect=("MEMBER_NUMBER",)),
        tools={"find": ToolRule("read", reveal={"member": "MEMBER_NUMBER"})},
    )
    assert check_policy(policy) == []


def test_reveal_takes_several_kinds_and_nested_arguments():
    def problems(reveal, **rules):
        return [*map(str, check_policy(Policy(tools={"pay": ToolRule("read", reveal=reveal)}, **rules)))]

    assert problems({"contact": ("PHONE", "EMAIL"), "payment.card": "CARD"}) == []
    assert problems({"who": "NAME"}, hide=("NAME",)) == []
    assert "list it in hide" in problems({"who": "NAME"})[0]
    assert "did you mean EMAIL?" in problems({"contact": ("PHONE", "EMIAL")})[0]
    assert "one dot" in problems({"payment..card": "CARD"})[0]


def test_a_kinds_pattern_must_be_able_to_match_a_value():
    def problems(pattern):
        return check_policy(Policy(kinds={"PLAN": CustomKind(("plan id",), pattern=pattern)}))

    assert problems("[A-Z]{3}-?[0-9]{6}") == problems("[A-Z]{3}-[0-9]{6}") == []
    assert all(map(problems, ["[A-Z", "[A-Z]*"]))
