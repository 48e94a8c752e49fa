class Animal; class Dog : Animal;
def dog10 : Dog; def dog9 : Dog; def cat : Animal;
def Questions {
  list<int> Kinds = [!isa<Dog>(dog9), !isa<Dog>(cat), !isa<string>(1), !exists<Dog>("cat"), !exists<Animal>("cat")];
  list<int> Set = [!initialized(?), !initialized(1)];
  list<Animal> All = !instances<Animal>();
  list<Animal> Some = !instances<Animal>("[0-9]$");
  Dog Found = !cast<Dog>("dog" # 9);
}
