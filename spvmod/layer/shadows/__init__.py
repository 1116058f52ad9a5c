"""The shadows that CheckRaces and CheckUninitialized keep of the program's buffers and images."""
