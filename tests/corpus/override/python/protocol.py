class Playlist:
    def __init__(self, songs):
        self.songs = songs

    def __contians__(self, song):  # expect: __contains__
        return song in self.songs
