<script>
  let rows = [];
  function append(row) {
    rows.push(row);
    rows = rows;
  }
</script>
