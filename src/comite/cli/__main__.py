from comite.cli import main

main()
