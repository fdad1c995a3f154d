s=open(0,'rb').read()
w=s.find(10);s+=w*b'.'
for c in s*2:x,*s=s;s+=x^(s[0]+s[w]+s[-1]+s[~w]&259<x%3)*510%c,
print(bytes(s[:~w]).decode())