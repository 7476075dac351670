from lglg.command import main

main()
