from svt.cli import main

main()
