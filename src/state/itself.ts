/**
 * A base class that returns its argument, which makes a subclass add its private fields to that object rather
 * than to a new one.
 */
export class Itself {
  constructor(value?: object) {
    // biome-ignore lint/correctness/noConstructorReturn: this is the whole purpose of the class.
    return value ?? this;
  }
}
