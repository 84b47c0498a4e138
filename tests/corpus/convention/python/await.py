class Channel:
    async def flush(self):
        await self.drain()

    async def drain(self):
        return None

    async def close(self):
        self.flush()  # expect: await self.flush
        await self.drain()
