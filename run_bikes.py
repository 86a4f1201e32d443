"""Watch bikes learn to ride. `python run_bikes.py --help` lists the commands."""

if __name__ == "__main__":
    from bikes.cli import main

    main()
