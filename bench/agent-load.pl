# Fills a lab node: perl agent-load.pl PROCESSES CONNECTIONS LISTENERS. Prints "ready" once all are there.
use strict;
use IO::Socket::INET;

my ($processes, $connections, $listeners) = @ARGV;
my $per_process = 1000;
$| = 1;
pipe my $done, my $working or die;

sub child {
  my $pid = fork // die "fork: $!";
  return if $pid;
  my @held = $_[0]->();
  close $working;
  sleep;
}

sub listener { IO::Socket::INET->new(Listen => 16, LocalAddr => $_[0]) or die "listen: $!" }

child(sub { listener('0.0.0.0:' . (7000 + $_)) }) for 1 .. $listeners;

# Both ends are on the node, so a pair makes two rows of /proc/net/tcp.
my $holders = $connections / $per_process;
for my $holder (1 .. $holders) {
  child(sub {
    my $server = listener("127.1.0.$holder:6000");
    map { (IO::Socket::INET->new("127.1.0.$holder:6000") || die("connect: $!"), scalar $server->accept) } 1 .. $per_process / 2;
  });
}
child(sub { exec 'sleep', '86400' }) for 1 .. $processes - $listeners - $holders;

close $working;
<$done>;
print "ready\n";

# A node is never still: short-lived processes come and go.
system 'sleep', '0.5' while 1;
