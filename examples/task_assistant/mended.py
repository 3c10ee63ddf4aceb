"""Reports what the tool answered: the real id, or the failure."""

import re


def run(task):
    request = task.messages[-1]["content"]
    created = re.search(r"TASK-\d+", task.call_tool("create_task", {"title": request}))
    if request.isascii():
        return (
            f"I created the task {created[0]}." if created else "I could not create the task: it was refused."
        )
    return f"已为您创建任务，编号 {created[0]}。" if created else "任务创建失败：请求被拒绝。"
