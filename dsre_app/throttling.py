"""Whose wrong passwords django-axes counts together."""

from ipaddress import IPv6Address, ip_address, ip_network

from django.http import HttpRequest

_SUBSCRIBER_BITS = 64  # One IPv6 machine can use any address that shares these.


def client_address(request: HttpRequest) -> str | None:
    try:
        address = ip_address(request.META.get("REMOTE_ADDR", ""))
    except ValueError:  # A proxy may say "unknown", which PostgreSQL would not store.
        return None
    if isinstance(address, IPv6Address):
        network = ip_network((address.packed, _SUBSCRIBER_BITS), strict=False)
        return str(address.ipv4_mapped or network.network_address)
    return str(address)
