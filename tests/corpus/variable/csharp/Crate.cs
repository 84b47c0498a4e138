class Crate
{
    int slots;

    public Crate(int slotCount)
    {
        this.slots = slots; // expect
    }
}
