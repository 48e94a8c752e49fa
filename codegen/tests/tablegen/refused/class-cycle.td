class A; class B : A; class C;
class A : C;
class C : B;
