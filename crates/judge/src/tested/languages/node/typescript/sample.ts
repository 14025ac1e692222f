// What a new compile server practises on.
import * as fs from "fs";

class Tally<Key> {
  private readonly counts = new Map<Key, number>();

  add(key: Key): this {
    this.counts.set(key, (this.counts.get(key) ?? 0) + 1);
    return this;
  }
}

function total(numbers: number[]): number {
  let sum = 0;
  for (const number of numbers) sum += number % 2 === 0 ? number : -number;
  return sum;
}

const [first, ...rest] = fs.readFileSync(0, "utf8").replace(/\r/g, "").split("\n");
console.log(`${total(rest.map(Number))}`, new Tally<string>().add(first));
