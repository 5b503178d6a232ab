viewer: viewer.c
	$(CC) -g viewer.c -o viewer -lGL -lX11
