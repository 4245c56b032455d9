program Teen;
var
  needs: array[1..7] of set of 1..7;
  done: set of 1..7;
  order: string;
  x, y, step, chore: integer;
begin
  needs[1] := [2];
  needs[4] := [1, 3];
  needs[5] := [3];
  needs[7] := [1];
  repeat
    readln(x);
    readln(y);
    if x <> 0 then include(needs[y], x);
  until x = 0;

  done := [];
  order := '';
  for step := 1 to 7 do
    for chore := 1 to 7 do
      if not (chore in done) and (needs[chore] <= done) then
      begin
        include(done, chore);
        order := order + chr(ord('0') + chore) + ' ';
        break;
      end;

  if done = [1..7] then writeln(order)
  else writeln('Cannot complete these tasks.  Going to bed.');
end.
