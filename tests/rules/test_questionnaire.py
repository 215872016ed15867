from bot.rules.questionnaire import Question, QuestionOption, run_until_pending_question

OPTIONS = [QuestionOption("a", "A"), QuestionOption("b", "B")]


def run_partial_questionnaire(answers):
    visited_keys = []

    def run_questions(questionnaire):
        for key in ("first", "second", "third"):
            visited_keys.append(key)
            questionnaire.select_value(Question(key, key, "", OPTIONS, default=["b"]))

    return run_until_pending_question(answers, run_questions), visited_keys


def test_questions_after_the_pending_question_are_not_evaluated():
    questionnaire, visited_keys = run_partial_questionnaire(
        {"first": ["a"], "second": ["gone"], "third": ["a"]}
    )
    assert (questionnaire.pending_question.key, visited_keys) == ("second", ["first", "second"])
    assert questionnaire.resolved_answers == {"first": ["a"], "second": ["b"]}


def test_no_question_is_pending_when_all_are_answered():
    questionnaire, visited_keys = run_partial_questionnaire(
        {key: ["a"] for key in ("first", "second", "third")}
    )
    assert (questionnaire.pending_question, len(visited_keys)) == (None, 3)
