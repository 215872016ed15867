import logging

from bot.operations.log_config import RedactingFormatter


async def test_exception_is_logged_with_error_id_and_without_user_input(
    simulator, monkeypatch, caplog
):
    def raise_key_error(text, variables):
        raise KeyError(text)

    monkeypatch.setattr("bot.rules.checks.parse_formula", raise_key_error)
    result = await simulator.try_line('ana: /roll what:"d20 my private words"')
    [record] = [log_record for log_record in caplog.records if log_record.levelno == logging.ERROR]
    record.exc_text = None
    log_output = RedactingFormatter().format(record)
    assert f"`{log_output.split()[1]}`" in result.command_error_text
    assert "KeyError" in log_output
    assert "in raise_key_error" in log_output
    assert "private words" not in log_output
