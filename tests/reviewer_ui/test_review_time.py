from loop.store.marks import time_spent
from reviewer_ui import jobs, review_time


def test_it_is_counted_without_waiting_for_a_writer(project, monkeypatch):
    workspace = project.workspace

    def act_at(moment):
        monkeypatch.setattr(review_time, "time", lambda: moment)
        review_time.count(workspace, "ann")

    def stored():
        jobs.latest(workspace, "review time of ann").over.wait()
        return time_spent(workspace.store)

    with workspace.store.writing() as session:
        session.connection()  # takes the lock
        for moment in (0, 20, 50):
            act_at(moment)
    assert stored() == 20
    act_at(5000)
    assert stored() == 50 + review_time.IDLE
