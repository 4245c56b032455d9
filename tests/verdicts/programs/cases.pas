{$assertions on}
uses sysutils;
var
  huge: array[0..800 * 1024 * 1024 - 1] of byte;
  line, what: string;
  n, i: longint;
  memory: pointer;
  started: qword;

function descend(depth: longint): longint;
begin
  if depth = 0 then descend := 0 else descend := descend(depth - 1) + 1;
end;

begin
  readln(line);
  what := copy(line, 1, pos(' ', line) - 1);
  n := strtoint(copy(line, pos(' ', line) + 1, 20));
  memory := nil;
  if what = 'allocate' then begin getmem(memory, n shl 20); fillchar(memory^, n shl 20, 1); end;
  if what = 'global' then fillchar(huge, n shl 20, 1);
  assert(what <> 'assert');
  if what = 'null' then pbyte(memory)^ := 1;
  if what = 'recurse' then descend(n);
  if what = 'sleep' then sleep(n * 1000);
  started := gettickcount64;
  while (what = 'spin') and (gettickcount64 - started < n * 1000) do;
  if what = 'flood' then for i := 1 to n * 1000 do writeln(1:999);
  if what = 'flood-errors' then for i := 1 to n * 1000 do writeln(stderr, 1:999);
  if what = 'count' then for i := 0 to n - 1 do writeln(i);
  writeln('done');
  if what = 'exit' then halt(n);
end.
