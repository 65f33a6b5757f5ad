"""The notice over a figure whose frame is slow."""

import queue

from svmlab.explore.live import slow_notice


def test_a_slow_frame_gets_the_notice_even_after_quick_ones(monkeypatch):
    monkeypatch.setattr(slow_notice, "SLOW", 0.5)
    notice = slow_notice.SlowNotice()
    shown = queue.Queue()
    for _ in range(3):
        with notice.during("quick", shown.put):
            pass
    with notice.during("slow", shown.put):
        assert shown.get(timeout=60) == "slow"
    assert shown.get_nowait() == ""
    assert shown.empty()
