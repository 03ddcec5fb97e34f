from dsre_app.cli import main

main()
