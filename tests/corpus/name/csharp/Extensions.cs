public class Parcel { public int Grams { get; set; } public bool IsLite; }

public static class ParcelExtensions
{
    extension(Parcel parcel)
    {
        public bool IsLight => parcel.Grams < 500;
    }

    extension<T>(List<T> source) where T : class
    {
        public bool Holds(T[] sources) => sources.All(source.Contains);
    }

    public static int Postage(Parcel shipment, int baseRate)
    {
        int share = shipment.IsLight ? 1 : 2;
        return share * baseRtae; // expect: baseRate
    }
}
