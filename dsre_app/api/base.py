"""What the endpoints share: the caller, their studies, and paging."""

from collections.abc import Sized
from typing import Any

from django.contrib.auth.models import User
from django.db.models import QuerySet
from django.shortcuts import get_object_or_404
from django.utils.cache import add_never_cache_headers
from rest_framework import pagination, serializers, viewsets
from rest_framework.request import Request
from rest_framework.response import Response

from annotation.judging.models import Study
from annotation.judging.progress import studies_of
from annotation.judging.views.common import signed_in
from dsre_app.api.inputs import Input

PAGE_SIZE = 100
MAX_PAGE_SIZE = 1_000


class PageQuery(Input):
    page = serializers.IntegerField(min_value=1, default=1)
    page_size = serializers.IntegerField(min_value=1, max_value=MAX_PAGE_SIZE, default=PAGE_SIZE)


class NameQuery(PageQuery):
    name = serializers.CharField(required=False, help_text="Only the one of this name.")


class Pages(pagination.PageNumberPagination):
    page_size = PAGE_SIZE
    page_size_query_param = "page_size"
    page_size_query_description = f"Rows on a page: {PAGE_SIZE}, or up to {MAX_PAGE_SIZE:,}."
    max_page_size = MAX_PAGE_SIZE
    invalid_page_message = "The list has no page {page_number}."

    def get_paginated_response_schema(self, schema: dict[str, Any]) -> dict[str, Any]:
        page = super().get_paginated_response_schema(schema)
        link = {"type": ["string", "null"], "format": "uri"}  # DRF writes it for OpenAPI 3.0.
        page["properties"] |= {"next": link, "previous": link}
        return page


class Endpoints(viewsets.GenericViewSet[Any]):
    lookup_value_converter = "id"
    pagination_class = Pages

    @property
    def user(self) -> User:
        return signed_in(self.request)

    def study(self, pk: int) -> Study:
        return get_object_or_404(studies_of(self.user), pk=pk)

    def page_of(
        self,
        rows: Sized,
        shape: type[serializers.Serializer[Any]],
        query: type[PageQuery] = PageQuery,
    ) -> Response:
        """The query's fields, paging aside, filter the rows."""
        # It is read even without filters: DRF would ignore a page size that it cannot give.
        filters = query.read(self.request.query_params)
        del filters["page"], filters["page_size"]
        listed: Any = rows.filter(**filters) if isinstance(rows, QuerySet) else rows
        page = self.paginate_queryset(listed)
        return self.get_paginated_response(
            shape(page, many=True, context={"request": self.request}).data
        )

    def finalize_response(
        self, request: Request, response: Response, *args: Any, **kwargs: Any
    ) -> Response:
        add_never_cache_headers(response)
        return super().finalize_response(request, response, *args, **kwargs)
