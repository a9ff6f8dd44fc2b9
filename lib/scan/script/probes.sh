# Holds the connection in both directions until the reply has ended: a server may give up on a client that half closes.
SEND='printf "GET %s HTTP/1.1\r\nHost: %s\r\nUser-Agent: portlight-probe\r\nConnection: close\r\n\r\n" "$1" "$2"'

# get SCHEME ADDRESS PORT PATH: the raw reply, and then a line with the client and its exit code. None follows a redirect.
get() {
  case $2 in *:*) host="[$2]:$3" ;; *) host=$2:$3 ;; esac
  if command -v curl >/dev/null; then
    client=curl
    curl -q -gikNs --raw --noproxy '*' -m 2 -A portlight-probe "$1://$host$4"
  elif [ "$1" = http ] && nc --help 2>&1 | grep -q BusyBox; then
    client=nc
    limited 2 sh -c 'exec "$@" 3>&1' sh nc "$2" "$3" -e sh -c "$SEND; exec cat >&3" sh "$4" "$host" 2>&1
  elif [ "$1" = http ] && command -v bash >/dev/null; then
    client=nc
    limited 2 bash -c "exec 5<>/dev/tcp/$2/$3 && $SEND >&5 && exec cat <&5" bash "$4" "$host" 2>&1
  else
    client=ssl_client
    command -v ssl_client >/dev/null && limited 2 sh -c 'exec "$@" 3>&1' sh nc "$2" "$3" -e sh -c "exec 5<&0 >&3; exec ssl_client -s 5 <<END
\$($SEND)

END" sh "$4" "$host"
  fi
  status=$?
  printf '\n%s %s\n' "$client" "$status"
}

# Takes lines of SCHEME PORT PATH ADDRESS... All are asked at once, and the pipes keep their replies apart.
probe_all() {
  read -r scheme port path addresses || return 0
  probe_all | {
    for address in $addresses; do
      reply=$(get "$scheme" "$address" "$port" "$path" </dev/null | head -c 20000 | tr '\000' '?')
      printf '%s\n' "$reply" | while IFS= read -r line; do printf 'reply %s %s %s %s\n' "$address" "$port" "$path" "$line"; done
      case $reply in HTTP/*) break ;; esac
    done
    cat
  }
}
