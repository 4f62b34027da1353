"""Small ProbLog programs: with their answers, with answers that differ by design, and refused."""

LISTS = ":- use_module(library(lists)). "

ANSWERED = [
    ("0.3::a. 0.4::a. query(a).", {"a": "29/50"}),
    ("0.5::h(C) :- c(C). c(1). c(2). s :- h(_). query(s).", {"s": "3/4"}),
    ("b(1). b(2). 0.5::a :- b(_). query(a).", {"a": "3/4"}),
    (r"0.5::b(1). 0.5::b(2). 0.5::a :- \+b(X). query(a).", {"a": "1/8"}),
    ("0.5::b. 0.5::c. 0.5::a :- b ; c. query(a).", {"a": "3/8"}),
    ("0.3::a(X). q :- a(1), a(2), a(1). query(q).", {"q": "9/100"}),
    ("0.4::c. a(X) :- c. q :- a(Y). query(q).", {"q": "2/5"}),
    (r"0.5::q(1). 0.3::q(2). r(1). p(X) :- \+q(X), r(X). query(p(X)).", {"p(1)": "7/20"}),
    (
        "w(a,2). w(b,4). P::pack(I) :- w(I,W), P is 1/W. query(pack(_)).",
        {"pack(a)": "1/2", "pack(b)": "1/4"},
    ),
    ("P::f(P). query(f(0.3)).", {"f(0.3)": "3/10"}),
    ("0.3::a; 0.5::b. evidence(b,false). query(a).", {"a": "3/5"}),
    (
        "0.3::a(X); 0.5::b(X). q :- a(1), b(2). r :- a(1), b(1). query(q). query(r).",
        {"q": "3/20", "r": "0"},
    ),
    ("0.3::a; 0.5::a. query(a).", {"a": "4/5"}),
    (r"0.5::a. 0.3::\+a :- b. 0.5::b. query(a).", {"a": "17/40"}),
    (r"0.5::a(1). 0.6::a(2). \+a(X) :- b(X). 0.5::b(1). c :- a(_). query(c).", {"c": "7/10"}),
    (r"a <- b. 0.2::b. query(\+a).", {r"\+a": "4/5"}),
    (
        r"0.2::b. a :- not b. d :- \+ \+ b. e :- \+ (a, b). query(a). query(d). query(e).",
        {"a": "4/5", "d": "1/5", "e": "1"},
    ),
    (r"0.5::a. 0.5::b. c :- a, b. evidence(\+c). query(a).", {"a": "1/3"}),
    ("0.5::a(1). 0.5::a(2). c :- a(1), a(2). evidence(a(_), true). query(c).", {"c": "1"}),
    (
        "0.5::a(1). 0.5::a(2). d(1). evidence(a(X)) :- d(X). query(a(Y)) :- d(X), Y is X+1.",
        {"a(2)": "1/2"},
    ),
    (
        "0.2::f('X y', \"s\", [1,2|[3]], g(h), -1, 1.5, a-b). query(f(_,_,_,_,_,_,_)).",
        {"f('X y',\"s\",[1, 2, 3],g(h),-1,1.5,a-b)": "1/5"},
    ),
    (
        "f(1). f(1.0). f(1.0e-5). 0.5::g(X) :- f(X). query(g(_)).",
        {"g(1)": "1/2", "g(1.0)": "1/2", "g(1e-05)": "1/2"},
    ),
    (
        "q(A,B,C,D,E) :- A is 7/2, B is 4/2, C is -7//2, D is -7 mod 3, E is 0x1F. query(q(_,_,_,_,_)).",
        {"q(3.5,2.0,-4,2,31)": "1"},
    ),
    (
        "q(A,B,C,D) :- A is 2**10, B is round(2.5), C is max(1,2.0), D is 2-3-4. query(q(_,_,_,_)).",
        {"q(1024,2,2.0,-5)": "1"},
    ),
    (
        r"a :- 1 =:= 1.0. b :- 1 = 1.0. c :- X \== Y. d :- X \= Y. query(a). query(b). query(c). query(d).",
        {"a": "1", "b": "0", "c": "1", "d": "0"},
    ),
    (
        "q(X,Y,N) :- between(1,2,X), succ(X,Y), length([a,b],N). query(q(_,_,_)).",
        {"q(1,2,2)": "1", "q(2,3,2)": "1"},
    ),
    (
        LISTS
        + "0.5::p(X) :- member(X,[a,a]). q(X) :- append(X,[_],[1,2]). query(p(_)). query(q(_)).",
        {"p(a)": "1/2", "q([1])": "1"},
    ),
    (
        LISTS
        + r"0.6::e(1,2). 0.5::e(2,1). 0.7::e(2,3). p(X,X,_). p(X,Y,V) :- e(X,Z), \+member(Z,V), p(Z,Y,[Z|V]). query(p(1,3,[1])).",
        {"p(1,3,[1])": "21/50"},
    ),
    (r"0.5::c. a :- b. b :- a. b :- c. d :- \+a. query(d).", {"d": "1/2"}),
    (r"m(1,2). m(2,3). 0.4::m(3,4). win(X) :- m(X,Y), \+win(Y). query(win(2)).", {"win(2)": "3/5"}),
    (
        r"even(0). even(N) :- N > 0, M is N-1, \+even(M). query(even(10)). query(even(7)).",
        {"even(10)": "1", "even(7)": "0"},
    ),
    (
        "0.5::e(1,2). 0.5::e(2,3). p(X,Y) :- p(X,Z), e(Z,Y). p(X,Y) :- e(X,Y). query(p(1,_)).",
        {"p(1,2)": "1/2", "p(1,3)": "1/4"},
    ),
    ("same(X,X). 0.5::a(1). q(Y) :- same(X,Y), a(X). query(q(_)).", {"q(1)": "1/2"}),
    (
        "0.3::and(a). or(X) :- and(X). table(x). query(or(_)). query(table(_)).",
        {"or(a)": "3/10", "table(x)": "1"},
    ),
    ("op(+). op([-,<]). query(op(_)).", {"op(+)": "1", "op([-, <])": "1"}),
    ("q(X,Y) :- X is -(3,1), =(Y,1). query(q(_,_)).", {"q(2,1)": "1"}),
    ("0.5::a. evidence(a, none). query(a).", {"a": "1/2"}),
]

# docs/problog.md gives the reason for each.
DIFFERENT = [
    ("a :- 0.1 + 0.2 =:= 0.3. q(X) :- X is 1/3. query(a). query(q(_)).", {"a": "1", "q(1r3)": "1"}),
    ("q(X,Y) :- X is -2^2, Y is 3^2*2. query(q(_,_)).", {"q(-4,18)": "1"}),
    (
        "a :- 'x' == x. b :- '1' = 1. c :- X = f(X). query(a). query(b). query(c).",
        {"a": "1", "b": "0", "c": "0"},
    ),
]

REFUSED = [
    ("a :- smoke(x). smokes(x). query(a).", "Nothing defines smoke/1. Did you mean smokes"),
    ("a :- b(1,2). b(1). query(a).", "Did you mean b/1"),
    ("0.3::a(X). query(a(_)).", "X is still unbound"),
    ("0.5::b(1). 0.5::a :- b(X) ; b(Y). query(a).", "still unbound"),
    ("0.4::c. a(X) :- c. query(a(_)).", "still holds a logic variable"),
    ("0.6::a; 0.6::b. query(a).", "sum to 1.2"),
    ("w(2). P::a :- w(P). query(a).", "between 0 and 1"),
    ("a :- X > 1. query(a).", "X has no value yet"),
    ("a :- X is 1/0. query(a).", "divides by zero"),
    ("a :- X is exp(1). query(a).", "`exp` is not supported"),
    ("a(L) :- findall(X, b(X), L). b(1). query(a(_)).", "findall/3 is not supported"),
    ("a :- call(b). b. query(a).", "call/1 is not supported"),
    ("a(X) :- X. b. query(a(b)).", "call of a variable"),
    ("a :- b, !. b. query(a).", "!/0 is not supported"),
    (":- consult('other.pl'). a. query(a).", "consult"),
    (":- use_module('extern.py'). a. query(a).", "use_module"),
    ("t(_)::a. query(a).", "to learn"),
    ("?::a. query(a).", "Decisions"),
    ("a. -a :- a. query(a).", "not a negation"),
    ("a. not(a) :- a. query(a).", "plain atom"),
    ("length(a, 1). query(length(a, 1)).", "built in"),
    ("0.5::a. b :- a. evidence(a). evidence(b, false). query(a).", "cannot hold together"),
    ("0.5::a. 0.5::b. evidence(a) :- b. query(a).", "must be certain"),
]
