from inklab_app.cli import main

main()
