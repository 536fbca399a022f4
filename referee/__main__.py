from referee.app.cli import main

main()
