from genderbridge.cli import main

main()
