class Courier
{
    string Report(ILogger logger, string parcel, int day)
    {
        logger.LogInformation("{Parcel} left on {Day}", parcel); // expect
        logger.LogInformation("{Parcel} left on {Day:d}, {{late}}", parcel, day);
        return string.Format("{0} left on {1}", parcel); // expect
    }
}
