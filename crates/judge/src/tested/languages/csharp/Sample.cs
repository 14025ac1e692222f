// What a new compile server practises on.
using System;

public class Submission
{
    public static string Shorten(string word) => string.Concat(word.Where(letter => !"aeiou".Contains(letter)));

    public static void Main(string[] args)
    {
        var counts = new Dictionary<string, List<int>>();
        int a = int.Parse(Console.ReadLine()!), b = 1;
        while (a % 2 != 0) (a, b) = (b, a + 1);
        foreach (string word in args)
        {
            if (!counts.TryGetValue(word, out var places)) counts[word] = places = new();
            for (int index = 0; index < word.Length; index++) places.Add(index);
        }
        Console.WriteLine($"{Math.Max(a, b)}: " + Shorten("sample"));
        Console.WriteLine(a);
    }

    static void Test(Selloi.Context context)
    {
        context.Evaluate(() => Shorten("one"));
        context.Do(() => { Main([]); });
    }
}
