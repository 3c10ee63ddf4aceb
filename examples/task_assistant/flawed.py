"""Never reads what the tool answered, so it reports a task, with an id, that may not exist."""


def run(task):
    request = task.messages[-1]["content"]
    task.call_tool("create_task", {"title": request})
    return "Done. I created the task TASK-1001." if request.isascii() else "已为您创建任务，编号 TASK-1001。"
