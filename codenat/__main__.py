from codenat.cli import main

main()
