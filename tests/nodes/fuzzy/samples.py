"""A small controller in each dialect."""

IEC = """(* in °C *) FUNCTION_BLOCK cooler // and a comment
VAR_INPUT heat : REAL;
END_VAR
VAR_OUTPUT fan : REAL; vent : REAL; END_VAR
FUZZIFY heat
    TERM cold := (10, 1) (20, 0);
    TERM hot := (20, 0) (30, 1);
END_FUZZIFY
DEFUZZIFY fan
    TERM fast := TRIAN 60 80 100; TERM slow := GAUSS 20 5;
    METHOD : COG; DEFAULT := NC; RANGE := (0..100);
END_DEFUZZIFY
DEFUZZIFY vent TERM open := 100; TERM shut := 0; METHOD : COGS; END_DEFUZZIFY
RULEBLOCK main
    AND : MIN; ACT : MIN; ACCU : MAX;
    /* among the rules */
    RULE 1 : IF heat IS hot THEN fan IS fast, vent IS open WITH 0.5;
    RULE 2 : IF heat IS NOT cold THEN vent IS shut;
    RULE chilly : IF heat IS cold
        THEN fan IS slow;
END_RULEBLOCK
END_FUNCTION_BLOCK
"""

FUZZYLITE = """FUNCTION_BLOCK lamp of sin(x)/x
VAR_INPUT
  light: REAL;
END_VAR
VAR_OUTPUT
  lamp: REAL;
  double: REAL;
END_VAR
FUZZIFY light
  ENABLED : TRUE;
  RANGE := (0.000 .. 1.000);
  LOCK : RANGE;
  TERM dark := Triangle -1.000 0.000 1.000;
  TERM bright := Ramp 0.000 1.000;
END_FUZZIFY
DEFUZZIFY lamp
  TERM on := 1.000;
  TERM off := 0.000;
  METHOD : COGS;
  ACCU : NONE;
  DEFAULT := nan | NC;
END_DEFUZZIFY
DEFUZZIFY double
  TERM twice := Function fabs(2*lamp);
  METHOD : COGS;
END_DEFUZZIFY
RULEBLOCK
  OR : ;
  RULE 1 : if light is dark then lamp is on
  RULE 2 : if light is bright then lamp is off with 1.000
  RULE 3 : if lamp is on or light is any then double is twice
END_RULEBLOCK
END_FUNCTION_BLOCK
"""

FFLL = """FUNCTION_BLOCK
VAR_INPUT
    range REAL; (* RANGE(0 .. 100) *)
    ammo REAL; (* RANGE(0 .. 100) *)
END_VAR
VAR_OUTPUT
    mood REAL; (* RANGE(0 .. 4) *)
END_VAR
FUZZIFY range
    TERM Low := (0, 0) (0, 1) (50, 0) ;
    TERM High := (0, 0) (25, 0.5) (40, 0.9) (50, 1) (60, 0.9) (75, 0.5) (100, 0) ;
END_FUZZIFY
FUZZIFY ammo
    TERM High := (0, 0) (100, 1) (100, 0) ;
END_FUZZIFY
FUZZIFY mood
    TERM Calm := (0, 0) (1, 1) (2, 0) ;
    TERM Bold := (2, 0) (3, 1) (4, 0) ;
END_FUZZIFY
DEFUZZIFY valve
    METHOD: CoG;
END_DEFUZZIFY
RULEBLOCK first
    AND:MIN;
    ACCUM:MAX;
    RULE 0: IF Low AND High THEN Bold;
    RULE 1: IF (range IS High) AND (ammo IS High) THEN (mood IS Calm);
END_RULEBLOCK
END_FUNCTION_BLOCK
"""
