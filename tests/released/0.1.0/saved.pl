0.25::'T'.
0.2::'Grade'(low) ; 0.3::'Grade'('<5') ; 0.5::'Grade'('T') :- 'T'.
0.5::'Grade'(low) ; 0.25::'Grade'('<5') ; 0.25::'Grade'('T') :- \+'T'.
0.5::'Pass' :- 'Grade'('T').
0.25::'Pass' :- \+'Grade'(low), \+'T'.
0.6::sun ; 0.3::rain :- 'Pass'.
