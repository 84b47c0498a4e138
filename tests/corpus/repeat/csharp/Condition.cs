class Grader
{
    string Grade(Score score)
    {
        if (score.Level == Level.High) return "A";
        else if (score.Level == Level.Medium) return "B";
        else if (score.Level == Level.High) return "C"; // expect
        return "F";
    }
}
