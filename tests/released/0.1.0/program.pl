% Reachability, with a cycle.
:- use_module(library(lists)).
0.6::edge(1,2). 0.1::edge(1,3). 0.4::edge(2,3). 0.3::edge(3,1).
path(X,Y) :- edge(X,Y).
path(X,Y) :- edge(X,Z), Y \== Z, path(Z,Y).
far :- member(Y, [2,3]), \+path(1,Y).
evidence(edge(2,3), true).
query(path(1,_)).
query(far).
