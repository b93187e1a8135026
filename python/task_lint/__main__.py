from task_lint import main

main()
