import os
import signal

import pytest

from hipgen.base.errors import InputError
from hipgen.base.parallel import in_other_process


def test_work_in_another_process_gives_its_result():
    assert in_other_process(lambda: list(range(100_000)), [lambda: None]) == list(range(100_000))


def test_an_error_of_work_in_another_process_is_raised_as_it_is():
    def refuse():
        raise InputError("too many", code="too-many-files", path="a")

    with pytest.raises(InputError) as raised:
        in_other_process(refuse, [])
    assert raised.value.diagnostic.path == "a"


def test_work_is_done_again_when_its_process_is_killed():
    here = os.getpid()

    def survive_only_here():
        if os.getpid() != here:
            os.kill(os.getpid(), signal.SIGKILL)
        return "done"

    assert in_other_process(survive_only_here, []) == "done"
